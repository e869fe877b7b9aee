@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@param String message
@for(Text.Piece piece : Text.pieces(message))@if(piece.job() == null)${piece.text()}@else<a href="${Link.job(piece.job())}">${piece.text()}</a>@endif@endfor