package recovery

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/goapher/goapher/internal/text/redact"
)

// similar returns the rules whose examples are most like the error, the closest first.
func (r *Recoverer) similar(ctx context.Context, e *errorText, about string, online bool) []candidate {
	var scores []float64
	threshold := cmp.Or(r.cfg.Threshold, 0.8)
	if online && r.space != nil && e.text != "" {
		scores, _ = r.space.compare(ctx, strings.TrimSpace(e.excerpt()+"\n"+redact.Text(about, maxExcerpt))) // on an error, words are compared instead
	}
	if scores == nil {
		scores, threshold = r.lexicon().compare(redact.Clip(e.text, maxExcerpt)), cmp.Or(r.cfg.Threshold, 0.5)
	}
	var found []candidate
	for i, score := range scores {
		score = math.Round(score*1e4) / 1e4
		if score >= threshold {
			found = append(found, candidate{r.rules[i], score})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.similarity, a.similarity) })
	return found[:min(len(found), r.cfg.TopK)]
}

// A lexicon compares texts by the words that they share, weighting rare words more: the cosine of TF-IDF vectors.
type lexicon struct {
	terms map[string]*term
	// norms holds the length of each rule's vector, and unseen the weight of a word that no example has.
	norms  []float64
	unseen float64
}

type term struct {
	weight float64
	rules  []int
}

func newLexicon(rules []*rule) *lexicon {
	l := &lexicon{terms: map[string]*term{}, norms: make([]float64, len(rules)), unseen: math.Log(float64(len(rules) + 1))}
	var inOrder []*term
	for i, rule := range rules {
		for _, word := range distinctWords(rule.Message) {
			if l.terms[word] == nil {
				l.terms[word] = &term{}
				inOrder = append(inOrder, l.terms[word])
			}
			l.terms[word].rules = append(l.terms[word].rules, i)
		}
	}
	for _, t := range inOrder {
		t.weight = math.Log(float64(len(rules)+1) / float64(len(t.rules)))
		for _, i := range t.rules {
			l.norms[i] = math.Hypot(l.norms[i], t.weight)
		}
	}
	return l
}

// compare returns each rule's similarity to text.
func (l *lexicon) compare(text string) []float64 {
	scores, shared, squares := make([]float64, len(l.norms)), make([]int, len(l.norms)), 0.0
	for _, word := range distinctWords(text) {
		t := l.terms[word]
		if t == nil {
			squares += l.unseen * l.unseen
			continue
		}
		squares += t.weight * t.weight
		for _, i := range t.rules {
			scores[i] += t.weight * t.weight / l.norms[i]
			shared[i]++
		}
	}
	for i := 0; squares > 0 && i < len(scores); i++ {
		if scores[i] /= math.Sqrt(squares); shared[i] == 1 && scores[i] < minConfidence {
			scores[i] = 0 // one word in common is chance
		}
	}
	return scores
}

func distinctWords(text string) []string {
	found := words(text)
	slices.Sort(found)
	return slices.Compact(found)
}
