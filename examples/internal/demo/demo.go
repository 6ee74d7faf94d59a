// Package demo gives the examples their models.
package demo

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/goapher/goapher/adapter/langchain"
	"github.com/goapher/goapher/internal/testing/fakellm"
)

// Live reports whether the example was given the argument "live".
func Live() bool { return slices.Contains(os.Args[1:], "live") }

// Announce says where the answers come from.
func Announce() {
	if !Live() {
		fmt.Println(`(offline: a local server gives scripted answers; add the argument "live" to ask real models)`)
	}
}

// Model opens the model of the settings if the example is live. If not, it returns the same provider's real client,
// pointed at a local server that answers by the script until the program ends.
func Model(s langchain.Settings, script func(fakellm.Request) fakellm.Reply) *langchain.Model {
	if !Live() {
		if s.Name == "" {
			s.Name = "openai/scripted"
		}
		provider, _, _ := strings.Cut(s.Name, "/")
		s.BaseURL = fakellm.Start(script).BaseURL(provider)
	}
	m, err := langchain.Open(s)
	if err != nil {
		log.Fatal(err)
	}
	if m.Mock() {
		fmt.Println("(USE_MOCK_LLM is set: the answers are placeholders)")
	}
	return m
}
