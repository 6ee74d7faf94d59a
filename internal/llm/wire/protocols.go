package wire

import "slices"

const noEffort = "none"

func (e Extras) openAI(body object) {
	if e.NoTemperature {
		delete(body, "temperature")
	}
	if e.Effort != "" {
		body.set("reasoning_effort", e.Effort)
	}
	if e.Schema != nil {
		body.set("response_format", map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "answer", "schema": e.Schema}})
	}
	e.joinCalls(body)
}

func (e Extras) anthropic(body object) {
	output := objectOf(body["output_config"])
	thinks := e.Effort != "" && e.Effort != noEffort
	if thinks {
		body.set("thinking", map[string]string{"type": "adaptive"})
		output.set("effort", e.Effort)
	}
	if e.NoTemperature || thinks {
		delete(body, "temperature")
	}
	if e.Schema != nil {
		output.set("format", map[string]any{"type": "json_schema", "schema": e.Schema})
	}
	if len(output) > 0 {
		body.set("output_config", output)
	}
	e.joinBlocks(body)
}

// withoutThinking takes out of Anthropic's reply the blocks that are no part of the answer. Its client fails on a redacted one.
func withoutThinking(reply object) {
	if blocks := reply.list("content"); len(blocks) > 0 {
		reply.set("content", slices.DeleteFunc(blocks, func(b object) bool { return b.text("type") == "thinking" || b.text("type") == "redacted_thinking" }))
	}
}

// ollama asks for an error where Ollama would cut a long input in silence.
func (e Extras) ollama(body object) {
	body.set("truncate", false)
	options := objectOf(body["options"])
	if e.NoTemperature {
		delete(options, "temperature")
	}
	if e.ContextSize > 0 {
		options.set("num_ctx", e.ContextSize)
	}
	body.set("options", options)
}

func (e Extras) ollamaChat(body object) {
	e.ollama(body)
	body.set("shift", false)
	switch e.Effort {
	case "":
	case noEffort:
		body.set("think", false)
	default:
		body.set("think", e.Effort)
	}
	if e.Schema != nil {
		body["format"] = e.Schema
	}
	e.joinCalls(body)
}
