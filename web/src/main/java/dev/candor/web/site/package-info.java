/** Which page a request is for, and who is asking. */
@NullMarked
package dev.candor.web.site;

import org.jspecify.annotations.NullMarked;
