//go:build full && linux

package bench

import (
	"fmt"
	"testing"
)

// goSources copies the first of Go's own sources into the folder "package", as real content of a chosen size.
func goSources(kilobytes int) string {
	return fmt.Sprintf(`mkdir package; find "$(go env GOROOT)/src/" -name '*.go' -size -100k -not -name '*_test.go' -printf '%%s %%p\n' | sort -k2 |
		awk '(sum += $1) < %de3 {print $2, "package/" NR ".go"}' | xargs -n2 cp; `, kilobytes)
}

func BenchmarkFamilyPackages(b *testing.B) {
	served := func(client, name string) func(*testing.B) string {
		return func(b *testing.B) string { return madeBy(b, "*", client+" "+name) }
	}
	const npm, pip, apt = "npm pack --silent", "python3 -m pip download --quiet --no-deps", "apt-get download -qq"
	benchmarkFamily(b,
		format{
			name: "npm", small: served(npm, "minimist@1.2.8"), large: served(npm, "lodash@4.17.21"),
			scaled: func(b *testing.B, times int) string {
				return madeBy(b, "*.tgz", goSources(2000*times)+`echo '{"name":"a","version":"1.0.0"}' >package/package.json; tar czf a.tgz package`)
			},
			byHand: func(file, folder string) [][]string { return [][]string{{"tar", "xzf", file, "-C", folder}} },
		},
		format{
			name: "wheel", small: served(pip, "six==1.16.0"), large: served(pip, "pygments==2.18.0"),
			byHand: func(file, folder string) [][]string { return [][]string{{"unzip", "-q", file, "-d", folder}} },
		},
		format{
			name: "deb", small: served(apt, "sensible-utils"), large: served(apt, "perl-modules-5.36"),
			byHand: func(file, folder string) [][]string { return [][]string{{"dpkg-deb", "-R", file, folder + "/all"}} },
		},
	)
}
