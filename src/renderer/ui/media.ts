// The widths are also in the style sheets, since a media query cannot read a variable.

/** The pane covers the conversation, instead of standing beside it. */
export const paneCovers = matchMedia('(width < 1100px)')
export const sidebarCovers = matchMedia('(width < 840px)')
export const dark = matchMedia('(prefers-color-scheme: dark)')
