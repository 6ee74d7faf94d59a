package qos

import "reflect"

// The gRPC codes after which a call may have been served. Their numbers are part of the protocol.
const (
	grpcCanceled         = 1
	grpcDeadlineExceeded = 4
	grpcInternal         = 13
	grpcUnavailable      = 14
	grpcDataLoss         = 15
)

// openRPC reports whether err has a gRPC status that leaves the outcome open. It calls GRPCStatus().Code() by
// reflection, since an interface would have to name gRPC's types, and so link it.
func openRPC(err error) bool {
	status := result(reflect.ValueOf(err).MethodByName("GRPCStatus"))
	if !status.IsValid() {
		return false
	}
	code := result(status.MethodByName("Code"))
	if !code.CanUint() {
		return false
	}
	switch code.Uint() {
	case grpcCanceled, grpcDeadlineExceeded, grpcInternal, grpcUnavailable, grpcDataLoss:
		return true
	}
	return false
}

// result calls a method that takes nothing and returns one value. For anything else it returns the zero Value.
func result(method reflect.Value) reflect.Value {
	if !method.IsValid() || method.Type().NumIn() != 0 || method.Type().NumOut() != 1 {
		return reflect.Value{}
	}
	return method.Call(nil)[0]
}
