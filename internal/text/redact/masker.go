package redact

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/valuetext"
)

// Mask stands in for a secret.
const Mask = "[MASKED]"

const (
	// MinLength keeps a value such as a port or an API version from being masked wherever its digits occur.
	MinLength = 4
	// minLineLength does the same for the lines of a secret that has several, such as a key or a file of credentials.
	minLineLength = 16
)

// A Secret is a value to mask, and the text that replaces it.
type Secret struct{ Value, Placeholder string }

// spellings returns the forms in which a server or a program is likely to echo the secret.
func (s Secret) spellings() []string {
	if len(s.Value) < MinLength {
		return nil
	}
	quoted, _ := valuetext.JSON(s.Value) // a string always encodes
	quoted = quoted[1 : len(quoted)-1]
	forHTML, _ := json.Marshal(s.Value)
	forURL := url.QueryEscape(s.Value)
	texts := []string{
		s.Value, quoted, strings.ReplaceAll(quoted, "/", `\/`), string(forHTML[1 : len(forHTML)-1]),
		forURL, strings.ReplaceAll(forURL, "+", "%20"),
	}
	for line := range strings.Lines(s.Value) {
		if line := strings.TrimSpace(line); len(line) >= minLineLength {
			texts = append(texts, line)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// A Masker replaces known secrets: as they are, escaped for JSON or for a URL, and line by line.
// The zero value masks nothing. It is safe for concurrent use.
type Masker struct {
	spellings []string // the longest first
	replacer  *strings.Replacer
}

// NewMasker returns a masker of those secrets that have at least [MinLength] bytes.
func NewMasker(secrets ...Secret) Masker {
	var all []Secret
	for _, s := range secrets {
		for _, text := range s.spellings() {
			all = append(all, Secret{text, s.Placeholder})
		}
	}
	slices.SortStableFunc(all, func(a, b Secret) int { return cmp.Compare(len(b.Value), len(a.Value)) })
	var spellings, pairs []string
	for _, s := range all {
		spellings, pairs = append(spellings, s.Value), append(pairs, s.Value, s.Placeholder)
	}
	// A placeholder maps to itself, so that text can be masked twice even where a secret is part of its placeholder.
	for _, s := range secrets {
		pairs = append(pairs, s.Placeholder, s.Placeholder)
	}
	return Masker{spellings, strings.NewReplacer(pairs...)}
}

// Empty reports whether m has nothing to mask.
func (m Masker) Empty() bool { return len(m.spellings) == 0 }

// Text replaces the secrets in text.
func (m Masker) Text(text string) string {
	if m.Empty() {
		return text
	}
	return m.replacer.Replace(text)
}

// Finds reports whether text holds a secret.
func (m Masker) Finds(text string) bool { return m.Text(text) != text }

// Error returns err itself unless its message holds a secret. A masked error matches all that err does for errors.Is
// and errors.As. It does not unwrap, so that nothing that prints a chain shows the secret; whatever a caller reads from
// the chain, such as the classes of a failure, keep must copy from the original to the masked error.
func (m Masker) Error(err error, keep func(original, masked error) error) error {
	if err == nil || m.Empty() || !m.Finds(err.Error()) {
		return err
	}
	return keep(err, &maskedError{m.Text(err.Error()), err})
}

type maskedError struct {
	message string
	cause   error
}

func (e *maskedError) Error() string        { return e.message }
func (e *maskedError) Is(target error) bool { return errors.Is(e.cause, target) }
func (e *maskedError) As(target any) bool   { return errors.As(e.cause, target) }
