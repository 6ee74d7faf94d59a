package sqlitestore

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

// owner is a store's proof of life: a file that it keeps locked. The operating system drops the lock when the process
// dies. Unlike a process id, that also holds across containers and reboots.
type owner struct {
	folder string

	mu     sync.Mutex
	lock   *flock.Flock
	closed bool
	// tokens holds those of the store's leases that are in force.
	tokens sync.Map
}

// name returns the name of the store's lock file, which it makes on first use.
func (o *owner) name() (string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closed {
		return "", errClosed
	}
	if o.lock == nil {
		if err := os.MkdirAll(o.folder, 0o777); err != nil {
			return "", err
		}
		lock := flock.New(filepath.Join(o.folder, fmt.Sprintf("%d-%s", os.Getpid(), rand.Text())), flock.SetPermissions(0o644))
		if err := lock.Lock(); err != nil {
			return "", err
		}
		o.lock = lock
	}
	return filepath.Base(o.lock.Path()), nil
}

// holds reports whether the lease with an owner and a token is in force. It removes the file of an owner that has died.
func (o *owner) holds(name, token string) (bool, error) {
	if name == "" || name != filepath.Base(name) {
		return false, nil
	}
	path := filepath.Join(o.folder, name)
	o.mu.Lock()
	own := o.lock != nil && o.lock.Path() == path
	o.mu.Unlock()
	if own {
		_, inForce := o.tokens.Load(token) // not so where its release could not be written
		return inForce, nil
	}

	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	switch free, err := probe.TryRLock(); {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil || !free:
		return true, err
	}
	err := probe.Close()
	_ = os.Remove(path) // a file that stays does no harm
	return false, err
}

// process returns the process id in an owner's name.
func process(name string) string {
	pid, _, _ := strings.Cut(name, "-")
	return pid
}

func (o *owner) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	if o.lock == nil {
		return nil
	}
	err := o.lock.Close()
	_ = os.Remove(o.lock.Path())
	return err
}
