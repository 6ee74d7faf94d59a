package cli

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"

	"go.opentelemetry.io/contrib/exporters/autoexport"
	"go.opentelemetry.io/otel/exporters/stdout/stdoutmetric"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/trace"
)

const noExporter, consoleExporter = "none", "console"

func telemetryDisabled() bool {
	return strings.EqualFold(strings.TrimSpace(os.Getenv("OTEL_SDK_DISABLED")), "true")
}

// exporterFor returns the exporter that the environment asks for, for TRACES or METRICS. The standard default is to
// send to localhost; ours is to send nothing.
func exporterFor(signal string) (string, error) {
	exporter := noExporter
	for _, name := range []string{"OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_" + signal + "_ENDPOINT"} {
		text := strings.TrimSpace(os.Getenv(name))
		if text == "" {
			continue
		}
		// The exporters would pass over a mistake, and send to their default.
		if u, err := url.Parse(text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return "", fmt.Errorf("%s is not a URL such as http://localhost:4318", name)
		}
		exporter = "otlp"
	}
	if named := os.Getenv("OTEL_" + signal + "_EXPORTER"); named != "" {
		return named, nil
	}
	return exporter, nil
}

// spanExporter returns nil if there is to be none. Since stdout is for results, the console is another writer.
func spanExporter(ctx context.Context, console io.Writer) (trace.SpanExporter, error) {
	name, err := exporterFor("TRACES")
	switch {
	case err != nil, name == noExporter:
		return nil, err
	case name == consoleExporter:
		return stdouttrace.New(stdouttrace.WithWriter(console))
	}
	exporter, err := autoexport.NewSpanExporter(ctx)
	if err != nil {
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER %q: %w", name, err)
	}
	return exporter, nil
}

// metricReader is [spanExporter] for metrics.
func metricReader(ctx context.Context, console io.Writer) (metric.Reader, error) {
	name, err := exporterFor("METRICS")
	switch {
	case err != nil, name == noExporter:
		return nil, err
	case name == consoleExporter:
		exporter, err := stdoutmetric.New(stdoutmetric.WithWriter(console))
		if err != nil {
			return nil, err
		}
		return metric.NewPeriodicReader(exporter), nil
	}
	reader, err := autoexport.NewMetricReader(ctx)
	if err != nil {
		return nil, fmt.Errorf("OTEL_METRICS_EXPORTER %q: %w", name, err)
	}
	return reader, nil
}
