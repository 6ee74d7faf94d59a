package recovery

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/goapher/goapher/internal/text/textfile"
)

const (
	indexFile    = "recovery-index.json"
	indexVersion = 1
	maxIndex     = 1 << 30
)

type index struct {
	Version  int                  `json:"version"`
	Patterns []Pattern            `json:"patterns"`
	Outcomes map[string]Outcome   `json:"outcomes,omitempty"`
	Vectors  map[string][]float32 `json:"vectors,omitempty"`
}

// SaveIndex writes one file into a folder, which it makes if need be: the patterns that were added to the built-in
// ones, the outcomes so far and, where there is an embedder, the vectors of all examples. An earlier index there is
// replaced whole or not at all.
func (r *Recoverer) SaveIndex(ctx context.Context, folder string) error {
	saved := index{Version: indexVersion, Patterns: []Pattern{}, Outcomes: r.Outcomes(), Vectors: r.cfg.vectors}
	for _, rule := range r.rules {
		if !rule.builtIn {
			saved.Patterns = append(saved.Patterns, rule.Pattern)
		}
	}
	var err error
	if r.space != nil {
		if saved.Vectors, err = r.space.examples(ctx); err != nil {
			return fmt.Errorf("embedding the examples: %w", err)
		}
	}
	text, err := json.Marshal(saved)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, "."+indexFile)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(text)
	if err := errors.Join(err, file.Chmod(0o644), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(folder, indexFile))
}

// LoadIndex returns a Config with what [Recoverer.SaveIndex] wrote. Its vectors are used once the Config is given the
// Embedder that made them.
func LoadIndex(folder string) (Config, error) {
	path := filepath.Join(folder, indexFile)
	text, err := textfile.Read(path, maxIndex)
	if err == nil {
		text, err = textfile.Decode(text)
	}
	var saved index
	if err == nil {
		err = json.Unmarshal(text, &saved)
	}
	switch {
	case saved.Version > indexVersion:
		return Config{}, fmt.Errorf("%s was written by a newer version of goapher", path)
	case err != nil:
		return Config{}, fmt.Errorf("%s holds no index that can be read: %w", folder, err)
	case saved.Version < 1:
		return Config{}, fmt.Errorf("%s is not an index: it has no version", path)
	}
	return Config{Patterns: saved.Patterns, Outcomes: saved.Outcomes, vectors: saved.Vectors}, nil
}
