package fakellm

import (
	"crypto/rand"
	"encoding/json"
	"errors"
)

type anthropic struct{}

func (anthropic) read(body []byte) (Request, error) {
	var in struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		System    content
		Tools     []struct{ Name string }
		Messages  []struct {
			Role    string
			Content content
		}
	}
	err := json.Unmarshal(body, &in)
	r, calls := Request{Model: in.Model}, ledger{open: map[string]bool{}}
	if in.MaxTokens < 1 {
		err = errors.New("max_tokens is required")
	}
	for _, t := range in.Tools {
		r.Tools = append(r.Tools, t.Name)
	}
	if system := in.System.text(); system != "" {
		r.Messages = append(r.Messages, Message{"system", system})
	}
	for _, m := range in.Messages {
		if m.Role == "assistant" {
			err = errors.Join(err, calls.settled())
		}
		var results []Message
		for _, b := range m.Content {
			switch {
			case b.Type == "text" && b.Text == "", b.Type == "tool_use" && b.Input == nil:
				err = errors.New("a text block must have text, and a tool_use block an object as its input")
			case b.Type == "tool_use":
				calls.call(b.ID, b.Name)
			case b.Type == "tool_result":
				calls.result(b.ToolUseID)
				results = append(results, Message{"tool", b.Content.text()})
			}
		}
		if r.Messages = append(r.Messages, results...); results == nil {
			r.Messages = append(r.Messages, Message{m.Role, m.Content.text()})
		}
	}
	return r, errors.Join(err, calls.settled(), r.check())
}

func (anthropic) write(r Request, reply Reply, input, output int) object {
	blocks, stop := []object{}, "end_turn"
	if reply.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": reply.Text})
	}
	for _, c := range reply.Calls {
		blocks, stop = append(blocks, object{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": c.Name, "input": c.object()}), "tool_use"
	}
	if reply.CutOff {
		stop = "max_tokens"
	}
	return object{
		"type": "message", "role": "assistant", "model": r.Model, "content": blocks, "stop_reason": stop,
		"usage": object{"input_tokens": input, "output_tokens": output},
	}
}
