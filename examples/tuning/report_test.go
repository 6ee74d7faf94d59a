package tuning

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/domain"
)

func TestTheFilesOwnTests(t *testing.T) {
	dom, err := domain.Load("report.yaml")
	require.NoError(t, err)
	for _, test := range dom.Tests {
		t.Run(test.Name, func(t *testing.T) { dom.Check(t, test) })
	}
}
