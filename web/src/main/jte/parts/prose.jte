@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@import java.util.List
@param String message
@param List<String> jobs
@for(Text.Piece piece : Text.pieces(message, jobs))@if(piece.job() == null)${piece.text()}@else<a href="${Link.job(piece.job())}">${piece.text()}</a>@endif@endfor