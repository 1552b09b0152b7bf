"""What the commands do, for programs too. Only this package puts the layers below it together."""
