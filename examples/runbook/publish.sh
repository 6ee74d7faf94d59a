#!/bin/sh
# Publishes the archive and records that, then hangs, like a server whose reply is lost.
set -eu

mkdir -p out/published
cp "$STATE_ARCHIVE" "out/published/$GOAPHER_RUN_ID.csv.gz"
echo "$GOAPHER_IDEMPOTENCY_KEY $(cksum <"$STATE_ARCHIVE")" >>out/releases.log
sleep 60
