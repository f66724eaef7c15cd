// Package installers has the real producers make installers and packages, and looks for what was put in them.
package installers
