#!/bin/sh
# Writes $STATE_ROWS orders as CSV. The first attempt finds the source locked.
set -eu

if [ "$GOAPHER_ATTEMPT" -eq 1 ]; then
	echo "the database is locked" >&2
	exit 75 # nothing happened
fi

mkdir -p out
{
	echo "id,customer,cents"
	id=1
	while [ "$id" -le "$STATE_ROWS" ]; do
		echo "$id,customer-$((id % 97)),$((id * 7919 % 50000))"
		id=$((id + 1))
	done
} >out/orders.csv
