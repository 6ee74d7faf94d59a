package cli

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"

	"go.opentelemetry.io/contrib/exporters/autoexport"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/exporters/stdout/stdoutmetric"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/trace"
)

const noExporter, consoleExporter, otlpExporter = "none", "console", "otlp"

func telemetryDisabled() bool {
	return strings.EqualFold(strings.TrimSpace(os.Getenv("OTEL_SDK_DISABLED")), "true")
}

// exporters makes those that the environment asks for, for TRACES or METRICS. It warns of any that it cannot make, and
// leaves those out. The standard default is to send to localhost; ours is to send nothing.
func exporters[T any](signal string, create func(name string) (T, error)) (made []T) {
	variable := "OTEL_" + signal + "_EXPORTER"
	listed := strings.FieldsFunc(strings.ToLower(os.Getenv(variable)), func(r rune) bool { return r == ',' || r == ' ' })
	given, mistake := checkEndpoint(signal)
	if len(listed) == 0 && given {
		listed = []string{otlpExporter}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(listed))) {
		if name == otlpExporter && mistake != nil {
			otel.Handle(mistake)
			continue
		}
		if name == noExporter {
			continue
		}
		// Package autoexport reads one name, and the protocols in one letter case.
		restore := override(variable, name)
		exporter, err := create(name)
		restore()
		if err != nil {
			otel.Handle(fmt.Errorf("%s: %q is left out: %w", variable, name, err))
			continue
		}
		made = append(made, exporter)
	}
	return made
}

// override sets the variable of an exporter and lowers the case of the protocols, until restore is called.
func override(variable, exporter string) (restore func()) {
	before := map[string]string{}
	for _, name := range []string{variable, "OTEL_EXPORTER_OTLP_PROTOCOL", "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_METRICS_PROTOCOL"} {
		value := os.Getenv(name)
		if value == "" {
			continue // which means the default
		}
		if before[name] = value; name == variable {
			value = exporter
		}
		_ = os.Setenv(name, strings.ToLower(strings.TrimSpace(value))) // the name is valid
	}
	return func() {
		for name, value := range before {
			_ = os.Setenv(name, value)
		}
	}
}

// checkEndpoint reports whether there is one for a signal. The exporters would pass over a mistake in it, and send to their default.
func checkEndpoint(signal string) (given bool, _ error) {
	for _, name := range []string{"OTEL_EXPORTER_OTLP_" + signal + "_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"} {
		text := strings.TrimSpace(os.Getenv(name))
		if text == "" {
			continue
		}
		if u, err := url.Parse(text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return true, fmt.Errorf("%s is not a URL such as http://localhost:4318, so no %s are sent", name, strings.ToLower(signal))
		}
		return true, nil
	}
	return false, nil
}

// spanExporters writes to console in place of stdout, which is for results.
func spanExporters(ctx context.Context, console io.Writer) []trace.SpanExporter {
	return exporters("TRACES", func(name string) (trace.SpanExporter, error) {
		if name == consoleExporter {
			return stdouttrace.New(stdouttrace.WithWriter(console))
		}
		return autoexport.NewSpanExporter(ctx)
	})
}

// metricReaders is [spanExporters] for metrics.
func metricReaders(ctx context.Context, console io.Writer) []metric.Reader {
	return exporters("METRICS", func(name string) (metric.Reader, error) {
		if name != consoleExporter {
			return autoexport.NewMetricReader(ctx)
		}
		exporter, err := stdoutmetric.New(stdoutmetric.WithWriter(console))
		if err != nil {
			return nil, err
		}
		return metric.NewPeriodicReader(exporter), nil
	})
}
