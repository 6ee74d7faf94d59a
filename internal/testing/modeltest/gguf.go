package modeltest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
)

// ContextSize is that of a [parrot], in tokens. Each byte of a prompt is about one.
const ContextSize = 4096

// parrot returns a tiny model, as a GGUF file, that gives one answer to every prompt. The answer is a single token. The
// model's one layer is all zeros, so a token alone decides the next: the answer is followed by the end, and any other
// by the answer.
func parrot(answer string, embeds bool) []byte {
	const width, end = 32, 2
	const normal, unknown, control, rawByte = 1, 2, 3, 6
	words, kinds := []string{"<unk>", "<s>", "</s>"}, []int32{unknown, control, control}
	for b := range 256 {
		words, kinds = append(words, fmt.Sprintf("<0x%02X>", b)), append(kinds, rawByte)
	}
	words, kinds = append(words, strings.ReplaceAll(answer, " ", "▁")), append(kinds, normal)
	last := len(words) - 1

	meaning, successor, ones := make([]float32, len(words)*width), make([]float32, len(words)*width), make([]float32, width)
	for word := range last {
		meaning[word*width] = 1
	}
	meaning[last*width+1], successor[last*width], successor[end*width+1] = 1, 10, 10
	for i := range ones {
		ones[i] = 1
	}

	var f gguf
	f.set("general.architecture", "llama")
	f.set("general.file_type", uint32(0))
	for name, n := range map[string]int{
		"context_length": ContextSize, "embedding_length": width, "feed_forward_length": width, "block_count": 1, "vocab_size": len(words),
		"attention.head_count": 1, "attention.head_count_kv": 1, "rope.dimension_count": width,
	} {
		f.set("llama."+name, uint32(n))
	}
	f.set("llama.attention.layer_norm_rms_epsilon", float32(1e-5))
	if embeds {
		f.set("llama.pooling_type", uint32(1)) // the mean
	}
	f.set("tokenizer.ggml.model", "llama")
	f.set("tokenizer.ggml.add_space_prefix", false) // which no grammar of llama.cpp expects
	f.set("tokenizer.ggml.tokens", words)
	f.set("tokenizer.ggml.token_type", kinds)
	f.set("tokenizer.ggml.scores", make([]float32, len(words)))
	for id, name := range []string{"unknown", "bos", "eos"} {
		f.set("tokenizer.ggml."+name+"_token_id", uint32(id))
	}
	f.addTensor("token_embd", meaning, width, len(words))
	f.addTensor("output", successor, width, len(words))
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		f.addTensor(name, ones, width)
	}
	for _, name := range strings.Fields("attn_q attn_k attn_v attn_output ffn_gate ffn_up ffn_down") {
		f.addTensor("blk.0."+name, make([]float32, width*width), width, width)
	}
	return f.bytes()
}

// gguf is a file of version 3 of that format.
type gguf struct {
	keys, tensors         uint64
	metadata, index, data bytes.Buffer
}

// The types of values in the metadata.
const ggufUint32, ggufInt32, ggufFloat32, ggufBool, ggufString, ggufArray uint32 = 4, 5, 6, 7, 8, 9

func put(to *bytes.Buffer, values ...any) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			put(to, uint64(len(text)), []byte(text))
		} else {
			_ = binary.Write(to, binary.LittleEndian, value) // each has a fixed size
		}
	}
}

func (f *gguf) set(key string, value any) {
	f.keys++
	switch v := value.(type) {
	case uint32:
		put(&f.metadata, key, ggufUint32, v)
	case float32:
		put(&f.metadata, key, ggufFloat32, v)
	case bool:
		put(&f.metadata, key, ggufBool, v)
	case string:
		put(&f.metadata, key, ggufString, v)
	case []int32:
		put(&f.metadata, key, ggufArray, ggufInt32, uint64(len(v)), v)
	case []float32:
		put(&f.metadata, key, ggufArray, ggufFloat32, uint64(len(v)), v)
	case []string:
		put(&f.metadata, key, ggufArray, ggufString, uint64(len(v)))
		for _, text := range v {
			put(&f.metadata, text)
		}
	}
}

// addTensor takes weights whose size keeps the alignment.
func (f *gguf) addTensor(name string, weights []float32, dimensions ...int) {
	const plainFloats = uint32(0)
	f.tensors++
	put(&f.index, name+".weight", uint32(len(dimensions)))
	for _, n := range dimensions {
		put(&f.index, uint64(n))
	}
	put(&f.index, plainFloats, uint64(f.data.Len()))
	put(&f.data, weights)
}

func (f *gguf) bytes() []byte {
	const version, alignment = uint32(3), 32
	var file bytes.Buffer
	put(&file, []byte("GGUF"), version, f.tensors, f.keys, f.metadata.Bytes(), f.index.Bytes())
	put(&file, make([]byte, -file.Len()&(alignment-1)), f.data.Bytes())
	return file.Bytes()
}
