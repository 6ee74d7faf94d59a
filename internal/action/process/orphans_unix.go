//go:build unix

package process

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Two locks tell other processes how a workspace stands. The process that made it holds one on the folder, and its tether
// holds one on this file in it. The dot keeps the file from the tether's first sweep.
const watchFile = ".tether"

// lockFolder takes both locks, or returns nil for those that it cannot. The folder's comes first, so that the file never
// exists in a folder that is in use and yet unlocked.
func lockFolder(folder string) (claim, watch *os.File) {
	claim, err := locked(folder, os.O_RDONLY, unix.LOCK_EX)
	if err != nil {
		return nil, nil
	}
	watch, _ = locked(filepath.Join(folder, watchFile), os.O_RDWR|os.O_CREATE, unix.LOCK_EX)
	return claim, watch
}

// locked opens a file and locks it without waiting.
func locked(path string, flag, lock int) (*os.File, error) {
	f, err := os.OpenFile(path, flag, 0o600)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(f.Fd()), lock|unix.LOCK_NB); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// AwaitOrphans returns once no command is running that a process which has died started for the job, on this machine and
// with this temporary folder. It fails only when ctx ends.
func AwaitOrphans(ctx context.Context, job string) error {
	parent, prefix := os.TempDir(), folderPrefix(job)
	names, _ := namesIn(parent) // a folder that cannot be read shows no orphans
	for _, name := range names {
		folder := filepath.Join(parent, name)
		if !strings.HasPrefix(name, prefix) || !orphaned(folder) {
			continue
		}
		for held(filepath.Join(folder, watchFile)) {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(poll):
			}
		}
		_ = os.RemoveAll(folder) // it is still there if its tether died too, as in a power cut
	}
	return nil
}

// orphaned reports a workspace of this user whose maker has died.
func orphaned(folder string) bool {
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() {
		return false
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Geteuid() {
		return false
	}
	if _, err := os.Lstat(filepath.Join(folder, watchFile)); err != nil {
		return false
	}
	claim, err := locked(folder, os.O_RDONLY, unix.LOCK_SH)
	if err == nil {
		claim.Close()
	}
	return err == nil
}

func held(path string) bool {
	f, err := locked(path, os.O_RDONLY, unix.LOCK_SH)
	if err == nil {
		f.Close()
	}
	return errors.Is(err, unix.EWOULDBLOCK)
}

// namesIn lists a folder without the cost of sorting it.
func namesIn(folder string) ([]string, error) {
	f, err := os.Open(folder)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdirnames(0)
}
