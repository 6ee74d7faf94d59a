package actionspec

import (
	"github.com/goapher/goapher/internal/text/redact"
	"github.com/goapher/goapher/qos"
)

// MaskError returns an error of the same classes whose message holds none of m's secrets.
func MaskError(m redact.Masker, err error) error {
	return m.Error(err, func(original, masked error) error { return qos.Classify(original).Mark(masked) })
}
