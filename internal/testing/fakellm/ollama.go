package fakellm

import (
	"encoding/json"
	"errors"
)

type ollama struct{}

func (ollama) read(body []byte) (Request, error) {
	var in struct {
		Model, Format string
		Messages      []struct{ Role, Content string }
	}
	err := json.Unmarshal(body, &in)
	r := Request{Model: in.Model, JSON: in.Format == "json"}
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
	return object{
		"model": r.Model, "message": object{"role": "assistant", "content": reply.Text}, "done": true, "done_reason": reason,
		"prompt_eval_count": input, "eval_count": output,
	}
}
