// Package modeltest starts real model servers, with tiny models that each give one answer.
package modeltest

import (
	"bytes"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// toolTemplate shows Ollama how the model writes a call: {"name": …, "arguments": …}.
const toolTemplate = `{{ .Tools }}{{ range .Messages }}{{ .Role }}: {{ .Content }}
{{- range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}
{{ end }}`

// Ollama returns the URL of a server that has a model of each name, with its answer. The model "embed" only embeds.
func Ollama(t *testing.T, answers map[string]string) string {
	folder, address := t.TempDir(), freeAddress(t)
	env := []string{"HOME=" + folder, "OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1", "OLLAMA_MAX_LOADED_MODELS=4"}
	serve(t, command(t, env, "ollama", "serve"), "http://"+address+"/api/version")
	for name, answer := range answers {
		recipe := filepath.Join(folder, "Modelfile")
		require.NoError(t, os.WriteFile(recipe, []byte("FROM "+modelFile(t, answer, name == "embed")+"\nTEMPLATE \"\"\""+toolTemplate+"\"\"\"\nPARAMETER num_thread 1\n"), 0o600))
		output, err := command(t, env, "ollama", "create", name, "--file", recipe).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	return "http://" + address
}

// LlamaCpp returns the URL of a server with one model, which also embeds.
func LlamaCpp(t *testing.T, answer string) string {
	address := freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	serve(t, command(t, []string{"HOME=" + t.TempDir()}, "llama-server", "--model", modelFile(t, answer, false), "--host", host, "--port", port,
		"--threads", "1", "--parallel", "1", "--embeddings", "--pooling", "mean", "--offline"), "http://"+address+"/health")
	return "http://" + address + "/v1"
}

func modelFile(t *testing.T, answer string, embeds bool) string {
	file := filepath.Join(t.TempDir(), "model.gguf")
	require.NoError(t, os.WriteFile(file, parrot(answer, embeds), 0o600))
	return file
}

func command(t *testing.T, env []string, program string, args ...string) *exec.Cmd {
	if _, err := exec.LookPath(program); err != nil {
		require.Empty(t, os.Getenv("CI"), "%s is not installed", program)
		t.Skipf("%s is not installed", program)
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env, cmd.WaitDelay = append([]string{"PATH=" + os.Getenv("PATH")}, env...), 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it stops its own processes
	return cmd
}

func serve(t *testing.T, server *exec.Cmd, health string) {
	var log bytes.Buffer
	server.Stdout, server.Stderr = &log, &log
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		if _ = server.Wait(); t.Failed() {
			t.Log(log.String())
		}
	})
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, health, nil)
	require.NoError(t, err)
	require.Eventually(t, func() bool {
		resp, err := http.DefaultClient.Do(req)
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	}, time.Minute, 50*time.Millisecond, "%s does not answer", server)
}

func freeAddress(t *testing.T) string {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}
