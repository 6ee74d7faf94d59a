package fakellm

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// content is a string, or a list of blocks.
type content []block

type block struct {
	Type, Text, ID, Name string
	Input                object
	ToolUseID            string `json:"tool_use_id"`
	Content              content
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) text() string {
	var b strings.Builder
	for _, block := range c {
		b.WriteString(block.Text)
	}
	return b.String()
}

// A ledger holds a conversation to the rule that each call of a tool is answered, and at once.
type ledger struct {
	open map[string]bool
	err  error
}

func (l *ledger) call(id, name string) {
	if _, used := l.open[id]; id == "" || used || !toolName.MatchString(name) {
		l.err = fmt.Errorf("a tool call has the id %q and the name %q", id, name)
	}
	l.open[id] = true
}

func (l *ledger) result(id string) {
	if !l.open[id] {
		l.err = fmt.Errorf("a result answers %q, which is no open tool call", id)
	}
	l.open[id] = false
}

func (l *ledger) settled() error {
	for id, open := range l.open {
		if open {
			l.err = fmt.Errorf("the tool call %q has no result", id)
		}
	}
	return l.err
}

func (r Request) check() error {
	for _, name := range r.Tools {
		if !toolName.MatchString(name) {
			return fmt.Errorf("the tool name %q does not match %v", name, toolName)
		}
	}
	if r.Model == "" || len(r.Messages) == 0 {
		return errors.New("model and messages are required")
	}
	return nil
}

type openAI struct{}

func (openAI) read(body []byte) (Request, error) {
	type tool struct {
		ID       string
		Function struct{ Name string }
	}
	var in struct {
		Model    string
		Tools    []tool
		Format   struct{ Type string } `json:"response_format"`
		Messages []struct {
			Role    string
			Content content
			Calls   []tool `json:"tool_calls"`
			CallID  string `json:"tool_call_id"`
		}
	}
	err := json.Unmarshal(body, &in)
	r, calls := Request{Model: in.Model, JSON: in.Format.Type != ""}, ledger{open: map[string]bool{}}
	for _, t := range in.Tools {
		r.Tools = append(r.Tools, t.Function.Name)
	}
	for _, m := range in.Messages {
		if m.Role == "tool" {
			calls.result(m.CallID)
		} else {
			err = errors.Join(err, calls.settled())
		}
		for _, c := range m.Calls {
			calls.call(c.ID, c.Function.Name)
		}
		r.Messages = append(r.Messages, Message{m.Role, m.Content.text()})
	}
	if in.Format.Type == "json_object" && !strings.Contains(strings.ToLower(fmt.Sprint(r.Messages)), "json") {
		err = errors.New("messages must contain the word json to use JSON mode")
	}
	return r, errors.Join(err, calls.settled(), r.check())
}

func (openAI) write(r Request, reply Reply, input, output int) object {
	message, finish := object{"role": "assistant", "content": reply.Text}, "stop"
	var calls []object
	for _, c := range reply.Calls {
		calls = append(calls, object{"id": "call_" + rand.Text(), "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	if reply.CutOff {
		finish = "length"
	}
	return object{
		"object": "chat.completion", "model": r.Model, "choices": []object{{"index": 0, "message": message, "finish_reason": finish}},
		"usage": object{"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output},
	}
}
