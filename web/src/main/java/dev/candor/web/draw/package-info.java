/**
 * The geometry of bars, charts and timelines. Templates draw it as SVG, since the content security
 * policy allows no inline style.
 */
@NullMarked
package dev.candor.web.draw;

import org.jspecify.annotations.NullMarked;
