package server

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/goapher/goapher/server/internal/view"
)

const (
	accented = "{\r\n\"domain\": \"quick\", \"state\": {\"who\": \"José\"}}\r\n"
	formType = "application/x-www-form-urlencoded"
)

func TestABodyIsReadHoweverItWasSaved(t *testing.T) {
	s := start(t, Config{}, quick())
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(accented)
	require.NoError(t, err)
	for _, body := range []string{accented, "\uFEFF" + accented, wide} {
		for _, media := range []string{"", jsonType, "Application/JSON ; charset=UTF-8", "application/vnd.api+json"} {
			assert.Equal(t, "José", call[view.Task](s, submitRoute, body, "Content-Type", media).State["who"])
		}
	}
}

func TestABodyThatCannotBeReadIsRefusedWithTheFix(t *testing.T) {
	s := start(t, Config{}, quick())
	s.refuses(http.StatusBadRequest, "0xE9, which is not text: send the body as UTF-8", submitRoute, "{\"domain\": \"quick\", \"state\": {\"who\": \"Jos\xe9\"}}")
	s.refuses(http.StatusUnsupportedMediaType, "Content-Type: application/json", submitRoute, accented, "Content-Type", formType)
	s.refuses(http.StatusUnsupportedMediaType, "send it uncompressed", submitRoute, "\x1f\x8b", "Content-Encoding", "gzip")
	assert.Zero(t, s.counts())
}

func TestTheTypeOfABodyThatIsNotReadDoesNotMatter(t *testing.T) {
	s := start(t, Config{Manual: true}, quick())
	id := s.add("quick")
	s.refuses(http.StatusConflict, "not awaiting approval", "POST /api/v1/tasks/"+id+"/approve", "", "Content-Type", formType)
	call[view.Task](s, "POST /api/v1/tasks/"+id+"/cancel", "{}", "Content-Type", formType)
}
