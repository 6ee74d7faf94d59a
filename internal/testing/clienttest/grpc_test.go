package clienttest

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/goapher/goapher/qos"
)

// grpcShop starts a server that answers every call with handle, and returns a function that calls it.
func grpcShop(t *testing.T, handle func(context.Context, *grpc.Server) error) func(context.Context) error {
	var server *grpc.Server
	server = grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error { return handle(stream.Context(), server) }))
	listener := listen(t)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	client, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return func(ctx context.Context) error {
		return client.Invoke(ctx, "/shop.Cards/Charge", &emptypb.Empty{}, &emptypb.Empty{})
	}
}

func TestGRPCWithAServerThatStopsBeforeItReplies(t *testing.T) {
	var charges atomic.Int32
	checkOut(t, inDoubt, grpcShop(t, func(ctx context.Context, server *grpc.Server) error {
		charges.Add(1)
		go server.Stop()
		<-ctx.Done()
		return nil
	}))
	assert.EqualValues(t, 1, charges.Load())
}

func TestGRPCWithACallThatTheActionGivesUp(t *testing.T) {
	var charges atomic.Int32
	checkOut(t, inDoubt, func(ctx context.Context) error {
		ctx, giveUp := context.WithCancel(ctx)
		defer giveUp()
		return grpcShop(t, func(ctx context.Context, _ *grpc.Server) error {
			charges.Add(1)
			giveUp()
			<-ctx.Done()
			return nil
		})(ctx)
	})
	assert.EqualValues(t, 1, charges.Load())
}

func TestEachGRPCCodeAndTheMarksThatOutrankIt(t *testing.T) {
	open := []codes.Code{codes.Canceled, codes.DeadlineExceeded, codes.Internal, codes.Unavailable, codes.DataLoss}
	for code := codes.Canceled; code <= codes.Unauthenticated; code++ {
		t.Run(code.String(), func(t *testing.T) {
			pay := grpcShop(t, func(context.Context, *grpc.Server) error { return status.Error(code, "no") })
			if slices.Contains(open, code) {
				checkOut(t, inDoubt, pay)
			} else {
				checkOut(t, declined, pay)
			}
			checkOut(t, refused, func(ctx context.Context) error { return qos.NotApplied(pay(ctx)) })
			checkOut(t, declined, func(ctx context.Context) error { return qos.Permanent(pay(ctx)) })
		})
	}
}
