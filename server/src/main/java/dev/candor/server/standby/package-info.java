/** What a server does with requests and agents while another one leads. */
@NullMarked
package dev.candor.server.standby;

import org.jspecify.annotations.NullMarked;
