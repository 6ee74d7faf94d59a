package admission

import (
	"context"
	"slices"
	"sync"
	"time"
)

// A keeper renews the places of a process's calls to one group, all at once. It has a timer only while there are calls.
type keeper struct {
	mu    sync.Mutex
	held  []int
	armed bool
}

func (k *keeper) hold(g *Group, id int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.held = append(k.held, id); !k.armed {
		k.arm(g)
	}
}

func (k *keeper) release(id int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.held = slices.DeleteFunc(k.held, func(other int) bool { return other == id })
}

// arm needs the lock.
func (k *keeper) arm(g *Group) {
	k.armed = true
	time.AfterFunc(Lease/4, func() {
		k.mu.Lock()
		held := slices.Clone(k.held)
		if k.armed = false; len(held) > 0 {
			k.arm(g)
		}
		k.mu.Unlock()
		if len(held) > 0 {
			_, _ = g.Apply(context.Background(), Op{Verb: Renew, Places: held, For: Lease}) // the next may succeed
		}
	})
}
