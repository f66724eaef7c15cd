package folder

import (
	"errors"
	"io"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// writeUnnamed fills a file that has no name until it is whole, so a killed writer leaves nothing and needs no claim.
// It fails if the target is taken, or if the system cannot do this.
func writeUnnamed(root, target string, body io.Reader) error {
	descriptor, err := unix.Open(root, unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(descriptor), target)
	err = durably(body)(file)
	if err == nil {
		err = placeInFolder("/proc/self/fd/"+strconv.Itoa(descriptor), target, func(from, to string) error {
			return asConflict(unix.Linkat(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.AT_SYMLINK_FOLLOW))
		})
	}
	return errors.Join(err, file.Close())
}
