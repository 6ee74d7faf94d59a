//go:build unix

package domain_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/goapher/goapher/goap"
	"github.com/goapher/goapher/qos"
)

func TestATableOutranksWhatACodeUsuallyMeans(t *testing.T) {
	serve(t, asAsked)
	for word, want := range map[string]qos.Failure{
		"failed": {}, "permanent": {Permanent: true}, "not_applied": {NotApplied: true}, "unknown": {Unknown: true}, "abort": {Abort: true},
	} {
		for _, code := range []int{0, 1, 75, 137} {
			_, err := action(t, fmt.Sprintf("run: exit %d", code), fmt.Sprintf("on_exit: {%d: %s}", code, word)).Execute(t.Context(), nil)
			assert.ErrorContains(t, err, fmt.Sprint("exit status ", code))
			assert.Equal(t, want, qos.Classify(err), "%d: %s", code, word)
		}
		for _, status := range []int{200, 409, 429, 500} {
			_, err := action(t, fmt.Sprintf(`http: {url: "${env.URL}/?status=%d", on_status: {%[1]d: %s}}`, status, word)).Execute(t.Context(), nil)
			assert.ErrorContains(t, err, fmt.Sprint("HTTP ", status))
			assert.Equal(t, want, qos.Classify(err), "%d: %s", status, word)
		}
	}
	_, err := action(t, `http: {url: "${env.URL}/?status=409&after=7", on_status: {409: not_applied}}`).Execute(t.Context(), nil)
	assert.Equal(t, qos.Failure{NotApplied: true, RetryAfter: 7 * time.Second}, qos.Classify(err))
}

func TestACodeThatMeansSuccessStillHasItsOutputRead(t *testing.T) {
	serve(t, asAsked)
	for _, keys := range [][]string{
		{`run: echo '{"id":7}' > "$GOAPHER_OUTPUT"; exit 2`, "on_exit: {2: succeeded}"},
		{`http: {url: "${env.URL}/?status=409&body=7", on_status: {409: succeeded}, save: {id: .}}`},
	} {
		output, err := action(t, keys...).Execute(t.Context(), goap.State{"other": 1})
		assert.NoError(t, err)
		assert.Equal(t, goap.State{"id": 7}, output)
	}
}

func TestOnExitSaysNothingOfAnUndoOrACheck(t *testing.T) {
	a := action(t, "run: exit 1", "on_exit: {1: succeeded}", "compensate: exit 1", "verify: exit 1", "reconcile: exit 1")
	assert.EqualError(t, a.Compensate(t.Context(), nil), "exit status 1")
	assert.EqualError(t, a.EffectValidator(t.Context(), nil, nil), "verify: exit status 1")
	assert.Equal(t, "did not", reconciled(t, a))
}

func TestOnStatusGivesTheAnswerOfACheck(t *testing.T) {
	serve(t, asAsked)
	for word, want := range map[string]struct {
		reconcile string
		verify    qos.Failure
	}{
		"succeeded": {"happened", qos.Failure{}}, "not_applied": {"did not", qos.Failure{}}, "failed": {"no answer", qos.Failure{}},
		"unknown": {"no answer", qos.Failure{Unknown: true}}, "permanent": {"no answer", qos.Failure{Permanent: true}},
		"abort": {"no answer", qos.Failure{Abort: true}},
	} {
		request := `{http: {url: "${env.URL}/?status=404", on_status: {404: ` + word + `}}}`
		a := action(t, "reconcile: "+request, "verify: "+request)
		assert.Equal(t, want.reconcile, reconciled(t, a), word)
		err := a.EffectValidator(t.Context(), nil, nil)
		assert.Equal(t, word == "succeeded", err == nil, word)
		assert.Equal(t, want.verify, qos.Classify(err), word)
	}
}

func TestOnlyAnUndoThatDeletesTakesNotFoundForSuccess(t *testing.T) {
	serve(t, asAsked)
	for keys, undone := range map[string]bool{
		`status=404", method: DELETE`: true, `status=410", method: DELETE, save: {id: id}`: true, `status=409", method: DELETE`: false,
		`status=404", method: POST`: false, `status=404", method: DELETE, on_status: {404: failed}`: false,
	} {
		request := `{http: {url: "${env.URL}/?` + keys + `}}`
		a := action(t, "run: "+request, "compensate: "+request)
		assert.Equal(t, undone, a.Compensate(t.Context(), nil) == nil, keys)
		_, err := a.Execute(t.Context(), nil)
		assert.Error(t, err, keys)
	}
}

func TestARefusalShowsThatNothingHappenedOnlyBeforeARedirect(t *testing.T) {
	closed := serve(t, asAsked)
	closed.Close()
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusSeeOther)
			return
		}
		asAsked(w, r)
	})
	for keys, want := range map[string]qos.Failure{
		`status=408"`: {NotApplied: true}, `status=425"`: {NotApplied: true}, `status=403&after=0"`: {NotApplied: true}, `status=403"`: {},
		`to=/%3Fstatus=429"`: {Unknown: true}, `to=` + closed.URL + `"`: {Unknown: true},
		`to=/%3Fstatus=409", on_status: {409: not_applied}`: {Unknown: true},
		`to=/", on_status: {303: not_applied}`:              {NotApplied: true},
	} {
		_, err := action(t, `http: {method: POST, url: "${env.URL}/?`+keys+`}`).Execute(t.Context(), nil)
		require.Error(t, err, keys)
		assert.Equal(t, want, qos.Classify(err), keys)
	}
}
