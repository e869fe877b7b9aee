@import dev.candor.web.words.Link
@param String id
@param String name
<a class="job" href="${Link.job(id)}"><span class="id">${id}</span> ${name}</a>