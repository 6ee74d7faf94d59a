package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/goapher/goapher/internal/release/version"
)

const (
	groupPlan   = "plan"
	groupRun    = "run"
	groupStored = "stored"
	groupStudy  = "study"
	groupErrors = "errors"
	groupFiles  = "files"
)

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "goapher",
		Short: "Plan and run actions toward a goal",
		Long: `goapher finds the cheapest plan for the goal in a domain file, runs it, retries
what is safe to retry, and routes around what stays broken.

Exit status: 0 done; 1 no plan, or goal not reached; 2 bad input; 3 suspended.`,
		Example:       "  goapher init\n  goapher plan goapher.yaml\n  goapher run goapher.yaml",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,

		PersistentPreRunE: func(*cobra.Command, []string) error { return hideDatabasePassword() },
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("goapher {{.Version}}\n")
	root.SetFlagErrorFunc(withUsageHint)

	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, command := range commands {
			command.GroupID = id
			root.AddCommand(command)
		}
	}
	group(groupPlan, "Plan:", a.planCommand(), a.explainCommand(), a.vizCommand())
	group(groupRun, "Run:", a.runCommand(), a.resumeCommand(), a.pauseCommand(), a.cancelCommand(),
		a.signalCommand(), a.approveCommand(), a.denyCommand(), a.resolveCommand(), a.rollbackCommand(), a.dismissCommand(),
		a.retryCommand(), a.rerunCommand(), a.workerCommand(), a.serveCommand(), a.mcpCommand())
	group(groupStored, "Stored runs:", a.runsCommand(), a.showCommand(), a.exportCommand(), a.groupsCommand(), a.pruneCommand(), a.copyCommand())
	group(groupStudy, "Test and tune:", a.studyCommands()...)
	group(groupErrors, "Errors:", a.recoverCommand(), a.analyzeCommand(), a.patternsCommand(), a.buildIndexCommand())
	group(groupFiles, "Domain files:", a.initCommand(), a.validateCommand(), a.schemaCommand())
	root.AddCommand(a.versionCommand())
	refuseUnknownTopics(root)
	return root
}

// refuseUnknownTopics makes "help nonsense" and "completion nonsense" bad input. Left alone, cobra prints its usage and
// exits with 0, and a shell's start-up file would source that.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		case "completion":
			command.Args = cobra.ArbitraryArgs
			command.RunE = func(*cobra.Command, []string) error {
				return errors.New("completion needs a shell: bash, zsh, fish or powershell")
			}
		}
	}
}
