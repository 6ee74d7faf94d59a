package fakellm

import (
	"crypto/rand"
	"encoding/json"
	"errors"
)

type ollama struct{}

func (ollama) read(body []byte) (Request, error) {
	type tool struct {
		Function struct {
			Name      string
			Arguments object
		}
	}
	var in struct {
		Model    string
		Format   json.RawMessage
		Tools    []tool
		Messages []struct {
			Role, Content string
			Calls         []tool `json:"tool_calls"`
		}
	}
	err := json.Unmarshal(body, &in)
	r := Request{Model: in.Model, JSON: len(in.Format) > len(`""`)}
	for _, t := range in.Tools {
		r.Tools = append(r.Tools, t.Function.Name)
	}
	for _, m := range in.Messages {
		r.Messages = append(r.Messages, Message{m.Role, m.Content})
	}
	return r, errors.Join(err, r.check())
}

func (ollama) write(r Request, reply Reply, input, output int) object {
	reason := "stop"
	if reply.CutOff {
		reason = "length"
	}
	var calls []object
	for _, c := range reply.Calls {
		calls = append(calls, object{"id": "call_" + rand.Text(), "function": object{"name": c.Name, "arguments": c.object()}})
	}
	return object{
		"model": r.Model, "message": object{"role": "assistant", "content": reply.Text, "tool_calls": calls}, "done": true, "done_reason": reason,
		"prompt_eval_count": input, "eval_count": output,
	}
}
