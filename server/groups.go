package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/goapher/goapher/internal/run/host"
	"github.com/goapher/goapher/internal/run/perform"
	"github.com/goapher/goapher/qos"
)

// declareGroups gives the store the settings of the domains' groups, about which they must agree.
func (s *Server) declareGroups() error {
	type declared struct {
		by       string
		settings qos.GroupQos
	}
	all := map[string]declared{}
	for _, d := range s.cfg.Domains {
		groups, _ := perform.AllGroups(d.Actions, d.Config.Groups) // the domain has been compiled
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			if first, known := all[name]; known && first.settings != groups[name] {
				return fmt.Errorf("the domains %q and %q give the group %q different settings: give it the same in both", first.by, d.Name, name)
			}
			all[name] = declared{d.Name, groups[name]}
		}
	}
	for _, p := range s.domains {
		if err := host.RunnerOf(p.graph).Performer.DeclareGroups(s.running); err != nil {
			return err
		}
	}
	return nil
}

// groupStore is an empty one where the tasks' store keeps no groups.
func (s *Server) groupStore() qos.GroupStore {
	if store, ok := s.cfg.Store.(qos.GroupStore); ok {
		return store
	}
	return qos.NewGroupStore()
}

type groupList struct {
	Groups []qos.GroupStatus `json:"groups" nullable:"false"`
}

func (s *Server) listGroups(ctx context.Context, _ *struct{}) (*reply[groupList], error) {
	groups, err := qos.Groups(ctx, s.groupStore())
	return replyWith(groupList{groups}, err)
}

type groupInput struct {
	Name string `path:"name"`
}

func (s *Server) openBreaker(ctx context.Context, in *groupInput) (*reply[groupList], error) {
	return s.afterBreaker(ctx, qos.OpenBreaker(ctx, s.groupStore(), in.Name))
}

func (s *Server) closeBreaker(ctx context.Context, in *groupInput) (*reply[groupList], error) {
	return s.afterBreaker(ctx, qos.CloseBreaker(ctx, s.groupStore(), in.Name))
}

func (s *Server) afterBreaker(ctx context.Context, err error) (*reply[groupList], error) {
	switch {
	case errors.Is(err, qos.ErrNoGroup):
		return nil, problem(http.StatusNotFound, "%v", err)
	case err != nil:
		return nil, err
	}
	return s.listGroups(ctx, nil)
}
