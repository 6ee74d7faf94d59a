package recovery

import (
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/sync/semaphore"
)

// An Embedder turns texts into vectors that lie close together where the texts mean the same. The models of langchaingo
// that can embed have this method.
type Embedder interface {
	// CreateEmbedding returns one vector for each text.
	CreateEmbedding(ctx context.Context, texts []string) ([][]float32, error)
}

// embedBatch is within what every common provider takes in one request.
const embedBatch = 64

// A vectorSpace holds the embeddings of the rules' examples. It makes them when they are first needed.
type vectorSpace struct {
	embedder Embedder
	rules    []*rule
	stored   map[string][]float32

	// building is held while vectors is made. Once made, it never changes.
	building *semaphore.Weighted
	vectors  map[string][]float32
}

func newVectorSpace(embedder Embedder, rules []*rule, stored map[string][]float32) *vectorSpace {
	return &vectorSpace{embedder: embedder, rules: rules, stored: stored, building: semaphore.NewWeighted(1)}
}

// compare returns each rule's similarity to text.
func (s *vectorSpace) compare(ctx context.Context, text string) ([]float64, error) {
	vectors, err := s.examples(ctx)
	if err != nil {
		return nil, err
	}
	query, err := s.embed(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(s.rules))
	for i, rule := range s.rules {
		scores[i] = cosine(query[0], vectors[rule.Message])
	}
	return scores, nil
}

func (s *vectorSpace) examples(ctx context.Context) (map[string][]float32, error) {
	if err := s.building.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.building.Release(1)
	if s.vectors != nil {
		return s.vectors, nil
	}
	stored, err := s.usable(ctx)
	if err != nil {
		return nil, err
	}
	vectors, missing := map[string][]float32{}, []string(nil)
	for _, rule := range s.rules {
		if vector := stored[rule.Message]; vector != nil {
			vectors[rule.Message] = vector
		} else if rule.Message != "" {
			missing = append(missing, rule.Message)
		}
	}
	for batch := range slices.Chunk(missing, embedBatch) {
		made, err := s.embed(ctx, batch)
		if err != nil {
			return nil, err
		}
		for i, text := range batch {
			vectors[text] = made[i]
		}
	}
	s.vectors = vectors
	return vectors, nil
}

// usable returns the stored vectors if this embedder made them, which embedding one of their texts again shows.
func (s *vectorSpace) usable(ctx context.Context) (map[string][]float32, error) {
	for text, vector := range s.stored {
		again, err := s.embed(ctx, []string{text})
		if err != nil || cosine(vector, again[0]) < 0.99 {
			return nil, err
		}
		break
	}
	return s.stored, nil
}

func (s *vectorSpace) embed(ctx context.Context, texts []string) ([][]float32, error) {
	vectors, err := s.embedder.CreateEmbedding(ctx, texts)
	if err == nil && len(vectors) != len(texts) {
		err = fmt.Errorf("the embedder returned %d vectors for %d texts", len(vectors), len(texts))
	}
	return vectors, err
}

func cosine(a, b []float32) float64 {
	if len(a) != len(b) {
		return 0
	}
	var ab, aa, bb float64
	for i := range a {
		x, y := float64(a[i]), float64(b[i])
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	if ab == 0 {
		return 0
	}
	return ab / math.Sqrt(aa*bb)
}
