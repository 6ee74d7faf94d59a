package temporalrun_test

const workerVariable = "GOAPHER_TEST_WORKER"

func workerProcess() int { return 0 }
