package cli

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/domain"
)

func (a *app) testCommand() *cobra.Command {
	var (
		file    source
		pattern string
	)
	cmd := &cobra.Command{
		Use:     "test FILE",
		Short:   "Run the tests in a domain file, without side effects",
		Long:    "Check each entry of the file's tests. Runs are simulated: no command or request is made.",
		Example: "  goapher test order.yaml\n  goapher test order.yaml --match refund",
		RunE: func(_ *cobra.Command, args []string) error {
			match, err := regexp.Compile(pattern)
			if err != nil {
				return fmt.Errorf("--match: %w", err)
			}
			dom, err := a.load(args[0], file)
			if err != nil {
				return err
			}
			if len(dom.Tests) == 0 {
				return fmt.Errorf("%s has no tests: add a section such as tests: [{name: reaches the goal, run: {}}]", args[0])
			}
			results, err := unlessInterrupted(a, func() (testResults, error) { return runTests(dom, match), nil })
			if err != nil {
				return err
			}
			if len(results.Tests) == 0 {
				return fmt.Errorf("--match: no test's name matches %q", pattern)
			}
			if err = a.print(results, func(p page) { results.write(p, args[0]) }); err == nil && results.Failed > 0 {
				return exitNotReached
			}
			return err
		},
	}
	file.attach(cmd)
	a.addJSONFlag(cmd)
	cmd.Flags().StringVar(&pattern, "match", "", "run only the tests whose name matches this `REGEXP`")
	return cmd
}

// testResults is what test --json prints.
type testResults struct {
	Passed int           `json:"passed"`
	Failed int           `json:"failed"`
	Tests  []*testResult `json:"tests"`
}

// A testResult stands in for a *testing.T.
type testResult struct {
	Name     string   `json:"name"`
	Line     int      `json:"line"`
	Passed   bool     `json:"passed"`
	Failures []string `json:"failures,omitempty"`
}

func (*testResult) Helper() {}

func (r *testResult) Errorf(format string, args ...any) {
	r.Failures = append(r.Failures, strings.TrimPrefix(fmt.Sprintf(format, args...), "goaptest: "))
}

func runTests(dom *domain.Domain, match *regexp.Regexp) (results testResults) {
	for _, test := range dom.Tests {
		if !match.MatchString(test.Name) {
			continue
		}
		r := &testResult{Name: test.Name, Line: test.Line}
		r.Passed = dom.Check(r, test)
		if r.Passed {
			results.Passed++
		} else {
			results.Failed++
		}
		results.Tests = append(results.Tests, r)
	}
	return results
}

func (results testResults) write(p page, file string) {
	for _, r := range results.Tests {
		if r.Passed {
			p.linef("✓ %s", r.Name)
			continue
		}
		p.linef("✗ %s (%s:%d)", r.Name, file, r.Line)
		for _, failure := range r.Failures {
			for line := range strings.SplitSeq(failure+"\n", "\n") {
				p.linef("%s", strings.TrimRight("    "+line, " "))
			}
		}
	}
	p.linef("%d passed, %d failed", results.Passed, results.Failed)
}
