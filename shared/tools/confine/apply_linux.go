package confine

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"github.com/landlock-lsm/go-landlock/landlock"
	kernel "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Apply confines this process for good.
func Apply(grants Grants) State {
	return State{Files: guard(restrictFiles(grants)), Network: guard("seccomp", restrictCalls())}
}

func guard(means string, err error) Guard {
	if err != nil {
		return Guard{Detail: err.Error()}
	}
	return Guard{InForce: true, Detail: means}
}

func restrictFiles(grants Grants) (string, error) {
	version, err := kernel.LandlockGetABIVersion()
	if err != nil || version < 1 {
		return "", errors.New("this kernel has no Landlock, which needs Linux 5.13 with it turned on")
	}
	read := landlock.AccessFSSet(kernel.AccessFSReadFile | kernel.AccessFSReadDir)
	write := read | kernel.AccessFSWriteFile | kernel.AccessFSTruncate | kernel.AccessFSRemoveDir | kernel.AccessFSRemoveFile |
		kernel.AccessFSMakeDir | kernel.AccessFSMakeReg | kernel.AccessFSMakeSym
	// Asking the first version for moves between folders would turn it off altogether.
	if version > 1 {
		write |= kernel.AccessFSRefer
	}
	rules := rulesFor(read|kernel.AccessFSExecute, grants.Run)
	rules = append(rules, rulesFor(read, grants.Read)...)
	rules = append(rules, rulesFor(write, grants.Write)...)
	return fmt.Sprint("Landlock ", version), landlock.V6.BestEffort().Restrict(rules...)
}

func rulesFor(access landlock.AccessFSSet, paths []string) (rules []landlock.Rule) {
	const ofFiles = kernel.AccessFSExecute | kernel.AccessFSReadFile | kernel.AccessFSWriteFile | kernel.AccessFSTruncate
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			rules = append(rules, landlock.PathAccess(access, path).IgnoreIfMissing())
		} else if err == nil {
			rules = append(rules, landlock.PathAccess(access&ofFiles, path).IgnoreIfMissing())
		}
	}
	return rules
}

// refused are the calls that reach the network, another process, or round the other guards.
var refused = [...]uint32{
	unix.SYS_SOCKET, unix.SYS_CONNECT, unix.SYS_IO_URING_SETUP,
	unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
	unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY,
	unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE,
}

// filter also refuses every call in another processor's numbering.
func filter(architecture uint32) ([]bpf.RawInstruction, error) {
	const numberAt, architectureAt, firstOfX32 = 0, 4, 1 << 30
	refuse := bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: architectureAt, Size: 4}, bpf.JumpIf{Cond: bpf.JumpEqual, Val: architecture, SkipTrue: 1}, refuse,
		bpf.LoadAbsolute{Off: numberAt, Size: 4}, bpf.JumpIf{Cond: bpf.JumpGreaterOrEqual, Val: firstOfX32, SkipFalse: 1}, refuse,
	}
	for _, call := range refused {
		program = append(program, bpf.JumpIf{Cond: bpf.JumpEqual, Val: call, SkipFalse: 1}, refuse)
	}
	return bpf.Assemble(append(program, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
}

func restrictCalls() error {
	architecture, known := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	if !known {
		return errors.New("it needs an x86-64 or ARM64 processor")
	}
	program, err := filter(architecture)
	if err != nil {
		return err
	}
	var instructions []unix.SockFilter
	for _, i := range program {
		instructions = append(instructions, unix.SockFilter{Code: i.Op, Jt: i.Jt, Jf: i.Jf, K: i.K})
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fmt.Errorf("this kernel refuses seccomp: %w", err)
	}
	whole := &unix.SockFprog{Len: uint16(len(instructions)), Filter: &instructions[0]}
	const everyThread = unix.SECCOMP_FILTER_FLAG_TSYNC
	if leftOut, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, everyThread, uintptr(unsafe.Pointer(whole))); leftOut != 0 {
		return fmt.Errorf("this kernel refuses seccomp: %w", errno)
	}
	return nil
}
