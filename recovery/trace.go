package recovery

import (
	"bytes"
	"encoding/json"
	"strings"
)

// A traceRecord is a JSON object whose keys are in lower case, with nothing between their words.
type traceRecord map[string]json.RawMessage

// readTraceLine returns no message for a line that reports no error, and false for one that is not a JSON object.
func readTraceLine(line []byte) (message, tool string, ok bool) {
	record, ok := readRecord(line)
	if kind := record.text("kind"); kind != "" && record["seq"] != nil { // an entry of our own journal
		record, _ = readRecord(record["data"])
	}
	return record.errorText(), record.text("tool", "toolname", "action"), ok
}

func readRecord(data []byte) (traceRecord, bool) {
	var raw map[string]json.RawMessage
	if json.Unmarshal(data, &raw) != nil || raw == nil {
		return nil, false
	}
	record := make(traceRecord, len(raw))
	for key, value := range raw {
		record[strings.Join(words(key), "")] = value
	}
	return record, true
}

// text returns the first of the keys that holds a string which is not blank.
func (r traceRecord) text(keys ...string) string {
	for _, key := range keys {
		var text string
		if r[key] != nil && json.Unmarshal(r[key], &text) == nil && strings.TrimSpace(text) != "" {
			return text
		}
	}
	return ""
}

// errorText returns the error that a record reports, or "".
func (r traceRecord) errorText() string {
	if text := r.text("error", "errormessage", "err"); text != "" {
		return text
	}
	for _, key := range []string{"error", "errors"} {
		if value := bytes.Trim(r[key], "[]{} \t\r\n"); len(value) > 0 && bytes.ContainsAny(r[key][:1], "[{") {
			return string(r[key]) // all of it: a provider's code may say more than its message
		}
	}
	is := func(key, value string) bool { return strings.EqualFold(strings.Trim(string(r[key]), `"`), value) }
	if is("error", "true") || is("iserror", "true") || is("success", "false") || is("ok", "false") || is("status", "error") {
		if text := r.text("message", "content", "output", "result", "stderr"); text != "" {
			return text
		}
		whole, _ := json.Marshal(r) // it came from JSON
		return string(whole)
	}
	return ""
}
