package process

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// A Workspace is a private temporary folder for the files of one command, which it runs. Except on Windows, the folder
// goes even if this process is killed.
type Workspace struct {
	Dir    string // absolute
	tether tether
}

// NewWorkspace makes a workspace for some job, by whose name [AwaitOrphans] finds it. Close it after use.
func NewWorkspace(job string) (*Workspace, error) {
	parent, err := filepath.Abs(os.TempDir()) // the command runs in another folder than we do
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, folderPrefix(job))
	if err != nil {
		return nil, err
	}
	return &Workspace{Dir: dir, tether: newTether(dir)}, nil
}

// Close removes the folder.
func (w *Workspace) Close() {
	_ = os.RemoveAll(w.Dir)
	w.tether.cut()
}

// Run is [Workspace.Run] for a command that needs no files.
func Run(ctx context.Context, c Command) (Exit, error) {
	w, err := NewWorkspace("")
	if err != nil {
		return Exit{}, err
	}
	defer w.Close()
	return w.Run(ctx, c)
}

func folderPrefix(job string) string {
	sum := sha256.Sum256([]byte(job))
	return fmt.Sprintf("goapher-%x-", sum[:8])
}
