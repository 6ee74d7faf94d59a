package server

import (
	"context"
	"errors"
	"strings"

	"github.com/goapher/goapher/recovery"
)

type failure struct {
	Message string `json:"error_message"`
	Tool    string `json:"tool_name,omitempty" maxLength:"200"`
}

func (s *Server) diagnose(ctx context.Context, in *struct{ Body failure }) (*reply[recovery.Diagnosis], error) {
	if strings.TrimSpace(in.Body.Message) == "" {
		return nil, invalid("error_message is empty: give the text of an error")
	}
	return replyWith(s.cfg.Recoverer.Diagnose(ctx, recovery.Failure{Err: errors.New(in.Body.Message), Tool: in.Body.Tool}), nil)
}

func (s *Server) stats(context.Context, *struct{}) (*reply[recovery.Stats], error) {
	return replyWith(s.cfg.Recoverer.Stats(), nil)
}
