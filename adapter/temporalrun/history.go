package temporalrun

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/goapher/goapher/graph/event"
	"github.com/goapher/goapher/internal/run/engine"
)

// What this file declares is in the histories of running workflows: it may be added to, but never changed.

const (
	workflowType = "goapher.run"
	statusQuery  = "status"
	pauseSignal  = "pause"
	// eventMessage names both an update and a signal. Their argument is an event.Received.
	eventMessage = "event"
	// infoMemo is the key of the workflow's memo that holds a graph.RunInfo, for lists of runs.
	infoMemo = "goapher"
)

// opening is the input of a workflow: of a new run, of one that continues as new, or of a request to one that has ended.
type opening struct {
	// Created is the first entry of a new run. Packed is the whole journal of any other.
	Created *event.Entry `json:"created,omitempty"`
	Packed  []byte       `json:"packed,omitempty"`
	Memo    *engine.Memo `json:"memo,omitempty"`
	// Request is the first thing to do. Answers came in while the last workflow was closing.
	Request *request `json:"request,omitempty"`
	Answers []answer `json:"answers,omitempty"`
	// Trace is the W3C traceparent of whoever began the run.
	Trace string `json:"trace,omitempty"`
}

// decision is what came of one step. It is recorded as a side effect, so a replay needs no rules.
type decision struct {
	Entries []event.Entry `json:"entries,omitempty"`
	Memo    *engine.Memo  `json:"memo,omitempty"`
	Orders  []order       `json:"orders,omitempty"`
	Wake    time.Time     `json:"wake,omitzero"`

	// Refusal is why the input was not given to the run.
	Refusal *refusal `json:"refusal,omitempty"`
	// Oversize, if set, says that the state is too large to be sent out.
	Oversize string `json:"oversize,omitempty"`
	// Full stands alone, and says that the journal is too large to be carried over.
	Full bool `json:"full,omitempty"`
}

// maxUnpacked bounds a journal that is read back. One that is larger is not carried over.
const maxUnpacked = 64 << 20

// pack compresses a journal. It returns nil for one that is too large to be read back.
func pack(journal []event.Entry) ([]byte, error) {
	text, err := json.Marshal(journal)
	if err != nil || len(text) > maxUnpacked {
		return nil, err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write(text); err != nil {
		return nil, err
	}
	err = w.Close()
	return packed.Bytes(), err
}

// journal returns the entries with which the workflow begins.
func (o *opening) journal() ([]event.Entry, error) {
	if o.Created != nil {
		return []event.Entry{*o.Created}, nil
	}
	var journal []event.Entry
	r, err := gzip.NewReader(bytes.NewReader(o.Packed))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(r, maxUnpacked)).Decode(&journal)
	}
	if err == nil && len(journal) == 0 {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, fmt.Errorf("the workflow's input holds no journal: %w", err)
	}
	return journal, nil
}
