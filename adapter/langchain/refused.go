package langchain

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"sync"

	"github.com/goapher/goapher/internal/llm/wire"
)

const temperatureField = "temperature"

var (
	aboutTemperature = regexp.MustCompile(`(?i)temperature.*(support|deprecated|allowed|default|only)|(support|unknown|unrecognized|invalid).*temperature`)
	aboutSchema      = regexp.MustCompile(`(?i)response_format|output_config|schema|grammar`)
)

// exchangeLeniently is [Model.exchange] with extras. Where the provider refuses the temperature or the schema, it asks
// again without that, and remembers what has helped.
func (m *Model) exchangeLeniently(ctx context.Context, extras wire.Extras, fn func(context.Context) error) (replyMetadata, error) {
	known := cmp.Or(m.refused, &sync.Map{})
	refused := func(field string) bool { _, is := known.Load(field); return is }
	if extras.NoTemperature = extras.NoTemperature || refused(temperatureField); refused(string(extras.Schema)) {
		extras.Schema = nil
	}
	for dropped := []string{}; ; {
		r, err := m.exchange(wire.With(ctx, extras), fn)
		switch {
		case err == nil:
			for _, field := range dropped {
				known.Store(field, true)
			}
			return r, nil
		case ctx.Err() != nil, !r.invalid, errors.Is(err, ErrContextTooLong):
			return r, err
		case !extras.NoTemperature && aboutTemperature.MatchString(err.Error()):
			extras.NoTemperature, dropped = true, append(dropped, temperatureField)
		case extras.Schema != nil && aboutSchema.MatchString(err.Error()):
			extras.Schema, dropped = nil, append(dropped, string(extras.Schema))
		default:
			return r, err
		}
	}
}
