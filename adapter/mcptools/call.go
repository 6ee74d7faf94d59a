package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/internal/action/actionspec"
	"github.com/goapher/goapher/internal/action/httprecord"
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
)

// call calls a tool once, and returns its result as text. The error says whether the call may have happened.
func (l *link) call(ctx context.Context, tool string, args any) (_ string, err error) {
	defer func() { err = actionspec.MaskError(l.masker, err) }()
	encoded, err := json.Marshal(args)
	if err != nil {
		return "", actionspec.NeverBegan(fmt.Errorf("the arguments of %s: %w", tool, err))
	}
	if string(encoded) == "null" {
		encoded = []byte("{}")
	}
	result, err := l.send(ctx, tool, encoded)
	if errors.Is(err, errSessionExpired) { // as after the server's restart
		result, err = l.send(ctx, tool, encoded)
	}
	if errors.Is(err, errHeaderMismatch) { // the SDK learns from the list which arguments go into headers too
		if _, listErr := l.list(ctx); listErr == nil {
			result, err = l.send(ctx, tool, encoded)
		}
	}
	if err != nil {
		return "", err
	}
	chargeFor(ctx, result)
	text := textOf(result)
	if result.IsError {
		failure := qos.Failure{Unknown: result.Meta[unknownKey] == true || badOutput.MatchString(text)}
		return "", failure.Mark(errors.New(cmp.Or(text, "the tool failed, and did not say why")))
	}
	return text, nil
}

var (
	errSessionExpired = qos.NotApplied(errors.New("the session has ended"))
	errHeaderMismatch = qos.NotApplied(errors.New("the headers do not match the call"))

	// badOutput matches how the TypeScript SDK refuses the result of a tool that has done its work. It uses the code for
	// invalid parameters, in an error or in a result with isError.
	badOutput = regexp.MustCompile(`Output validation error|Invalid structured content for tool|no structured content was provided|` +
		`Invalid (tools/call|task creation) result`)
)

func (l *link) send(ctx context.Context, tool string, args json.RawMessage) (*mcp.CallToolResult, error) {
	s, err := l.session(ctx)
	if err != nil {
		return nil, err
	}
	var recorder httprecord.Recorder
	result, err := s.CallTool(recorder.Context(ctx), &mcp.CallToolParams{Meta: s.budgetFor(ctx), Name: tool, Arguments: args})
	if err == nil {
		return result, nil
	}

	recorded, name := recorder.Record(), l.server.name()
	wire, _ := errors.AsType[*jsonrpc.Error](err)
	refusals := []int64{jsonrpc.CodeParseError, jsonrpc.CodeInvalidRequest, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidParams}
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s: %w", name, ctx.Err())
	case wire != nil && badOutput.MatchString(wire.Message):
		return nil, l.unknownOutcome(s, err)
	case wire != nil && wire.Code == mcp.CodeHeaderMismatch && !recorded.Served && recorded.Status != nil:
		return nil, fmt.Errorf("%s: %w: %s", name, errHeaderMismatch, wire.Message)
	case wire != nil && slices.Contains(refusals, wire.Code):
		return nil, actionspec.NeverBegan(fmt.Errorf("%s refused the call: %s", name, wire.Message))
	case recorded.Served: // whatever went wrong later, such as taking up a stream again, proves nothing
		return nil, l.unknownOutcome(s, err)
	case recorded.ConnErr != nil:
		return nil, fmt.Errorf("%s: %w", name, recorded.ConnErr)
	case recorded.Status != nil && recorded.Status.StatusCode == http.StatusNotFound && s.ID() != "",
		recorded.Status == nil && l.server.URL != "": // the SDK made no request
		s.end()
		return nil, fmt.Errorf("%s: %w", name, errSessionExpired)
	case recorded.Status != nil && recorded.Status.StatusCode/100 == 4:
		return nil, qos.NotApplied(fmt.Errorf("%s: %w", name, recorded.Status))
	case recorded.Status != nil && recorded.Status.StatusCode/100 == 5:
		return nil, fmt.Errorf("%s: %w", name, recorded.Status)
	}
	return nil, l.unknownOutcome(s, err)
}

// unknownOutcome returns the error of a call that may have happened.
func (l *link) unknownOutcome(s *session, err error) error {
	if len(l.server.Command) > 0 && s.ended.Err() != nil {
		_ = s.Wait()         // for the process, whose error output may come after the end of its output
		_ = s.stderr.Close() // a tailBuffer never fails
	}
	return qos.Unknown(fmt.Errorf("%s: %s%s", l.server.name(), redact.URLs(err.Error()), s.stderrSuffix()))
}

// textOf prefers the text to structured content where that is JSON too: the SDK has rounded the large numbers in the latter.
func textOf(result *mcp.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		switch c := content.(type) {
		case *mcp.TextContent:
			parts = append(parts, c.Text)
		case *mcp.ResourceLink:
			parts = append(parts, c.URI)
		case *mcp.EmbeddedResource:
			if c.Resource != nil {
				parts = append(parts, cmp.Or(c.Resource.Text, c.Resource.URI))
			}
		case *mcp.ImageContent:
			parts = append(parts, fmt.Sprintf("[%s, %d bytes]", c.MIMEType, len(c.Data)))
		case *mcp.AudioContent:
			parts = append(parts, fmt.Sprintf("[%s, %d bytes]", c.MIMEType, len(c.Data)))
		}
	}
	text := strings.Join(parts, "\n")
	if result.StructuredContent == nil || result.IsError && text != "" {
		return text
	}
	if _, structured := valueOf(text).(map[string]any); structured {
		return text
	}
	encoded, _ := json.Marshal(result.StructuredContent) // it was decoded from JSON
	return string(encoded)
}

// valueOf returns a result for the state: an object or a list as such, and anything else as text.
func valueOf(text string) any {
	var holder goap.State
	if trimmed := strings.TrimSpace(text); json.Valid([]byte(trimmed)) && strings.ContainsAny(trimmed[:1], "{[") &&
		json.Unmarshal([]byte(`{"":`+trimmed+`}`), &holder) == nil {
		return holder[""]
	}
	return text
}
