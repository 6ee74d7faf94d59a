package domain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/graph"
	"github.com/goapher/goapher/internal/text/document"
	"github.com/goapher/goapher/qos"
)

const defaultSensorTimeout = 30 * time.Second

// A sensor is a command or a request that reads the world.
type sensor struct {
	name    string
	run     operation
	timeout time.Duration
	node    *document.Node
}

func sensorsKey(opts Options) key[fileKeys] {
	list := listOf(defined("sensor", sensorShape()))
	return key[fileKeys]{
		name: "sensors", doc: "Commands or requests that refresh the state before each plan and each step.", schema: list.schema,
		read: func(d *decoder, n *document.Node, f *fileKeys) {
			before := d.found
			if f.sensors = list.read(d, n); d.found > before {
				return
			}
			for i, s := range f.sensors {
				subject := fmt.Sprintf("sensor %d", i+1)
				if s.name != "" {
					subject = fmt.Sprintf("sensor %q", s.name)
				}
				d.usage.noteSensor(subject, s)
				f.Config.Sensors = append(f.Config.Sensors, s.bind(subject, opts, d.shared))
			}
		},
	}
}

func sensorShape() shape[sensor] {
	type s = sensor
	setRun := func(s *s, o operation) { s.run = o }
	limit := convert(duration(), func(d time.Duration) (time.Duration, error) {
		if d == 0 {
			return 0, errors.New("0 leaves no time for a reading")
		}
		return d, nil
	})
	settings := newTable(
		field("name", "Names the sensor in errors.", text(), func(s *s, name string) { s.name = name }),
		field("run", "A shell line or a list of arguments, which writes what it reads to $GOAPHER_OUTPUT; or {http: ...}.", anyOperation(), setRun),
		field("http", "Short for run: {http: ...}. Its save says what it reads.", httpOperation(), setRun),
		field("timeout", "Bounds one reading. Default: 30s.", limit, func(s *s, d time.Duration) { s.timeout = d }),
	).oneOf("run", "http")
	either := forked(document.Map, settings.shape(), convert(commandOperation(), func(o operation) (s, error) { return s{run: o}, nil }))

	return shape[s]{schema: either.schema, read: func(d *decoder, n *document.Node) s {
		before := d.found
		read := either.read(d, n)
		if r, ok := read.run.(*request); ok && len(r.Save) == 0 && d.found == before {
			d.failf(n, `the request reads nothing: give it "save"`)
		}
		read.node = n
		return read
	}}
}

// bind runs the operation as that of an action would be, with the same masking.
func (s sensor) bind(subject string, opts Options, file shared) graph.Sensor {
	spec := actionKeys{run: s.run}.bind(opts, file)
	file.secrets.guard(&spec)
	timeout := cmp.Or(s.timeout, defaultSensorTimeout)
	late := qos.Unknown(fmt.Errorf("timed out after %v", timeout))

	return func(ctx context.Context, state goap.State) (goap.State, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, timeout, late)
		defer cancel()
		reading, err := spec.Execute(ctx, state)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", subject, cmp.Or(context.Cause(ctx), err))
		}
		return reading, nil
	}
}
