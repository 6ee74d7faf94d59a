package fakellm

import (
	"encoding/json"
	"hash/crc32"
	"net/http"
	"strings"
)

// vector counts a text's words by their hash, so that texts with the same words lie close together.
func vector(text string) []float32 {
	v := make([]float32, 256)
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		v[crc32.ChecksumIEEE([]byte(word))%uint32(len(v))]++
	}
	return v
}

func openAIEmbeddings(w http.ResponseWriter, r *http.Request) {
	var in struct{ Input []string }
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		send(w, http.StatusBadRequest, envelope("openai", "invalid_request_error", "", err.Error()))
		return
	}
	var data []object
	for i, text := range in.Input {
		data = append(data, object{"object": "embedding", "index": i, "embedding": vector(text)})
	}
	send(w, http.StatusOK, object{"object": "list", "data": data})
}

func ollamaEmbeddings(w http.ResponseWriter, r *http.Request) {
	var in struct{ Input string }
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		send(w, http.StatusBadRequest, envelope("ollama", "", "", err.Error()))
		return
	}
	send(w, http.StatusOK, object{"embeddings": [][]float32{vector(in.Input)}})
}
