package temporalrun

import (
	"encoding/json"
	"fmt"

	"go.temporal.io/sdk/workflow"
)

// The limits follow from those of a Temporal server with its default settings: 2 MiB for one payload, 4 MiB for all
// that one workflow task sends, and 51,200 events or 50 MiB for one history.
const (
	maxPayload = 2<<20 - 64<<10

	// maxReason bounds the reason for a denial, which one decision may quote several times.
	maxReason = 8 << 10

	// maxBatchBytes is how much of events one workflow task records, before the one that passes it.
	maxBatchBytes = 512 << 10

	// Half of a history is kept for the rollback of a run that cannot continue as new.
	maxHistoryEvents = 25_000
	maxHistoryBytes  = 25 << 20
)

// maxState is how large the state may be. For each step in flight, one workflow task may record a result and send a
// copy of the state.
func maxState(parallel int) int { return 2 << 20 / (max(parallel, 1) + 1) }

// maxHandover is how large a child's packed journal may be. One workflow task may send one for each step in flight, and
// JSON makes it a third larger.
func maxHandover(parallel int) int { return 2 << 20 / max(parallel, 2) }

func fitsPayload(value any) bool {
	text, err := json.Marshal(value)
	return err == nil && len(text) <= maxPayload
}

func errTooLarge(id string) error {
	return fmt.Errorf("run %q is too large for a Temporal payload of %d bytes", id, maxPayload)
}

func (w *Worker) historyIsFull(info *workflow.Info) bool {
	return info.GetCurrentHistoryLength() > maxHistoryEvents || info.GetCurrentHistorySize() > w.historyBytes
}
