"""The text that a new user of the editor finds. It is model-written."""

SENTENCES = (
    "The committee said on Monday that the new bridge would open next year.",
    "Engineers had found cracks in the old one.",
    "Until then, a ferry will cross the river twice an hour.",
)
LONGEST = max(map(len, SENTENCES))
# What a simulated user wants for the first.
WANTED = {
    "de": "Der Ausschuss teilte am Montag mit, dass die neue Brücke nächstes Jahr eröffnet wird.",
    "fr": "La commission a annoncé lundi que le nouveau pont ouvrirait l'an prochain.",
    "es": "La comisión anunció el lunes que el nuevo puente se abrirá el año que viene.",
}
