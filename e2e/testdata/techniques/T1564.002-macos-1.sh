sudo dscl . -create /Users/nouser IsHidden 1
