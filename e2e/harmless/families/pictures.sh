# shellcheck shell=bash disable=SC2154
# Photographs, screenshots, drawings and icons.
debian ukui-wallpapers lomiri-wallpapers-16.04 python3-skimage desktop-base
keep -regextype posix-extended -regex '.*\.(jpe?g|png|gif|tiff?|bmp|webp|svg)' -size +20k
