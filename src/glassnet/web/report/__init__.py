"""What a shared link opens."""
